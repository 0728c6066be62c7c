"""The one sentiment and aspect analyser behind films and shops."""
