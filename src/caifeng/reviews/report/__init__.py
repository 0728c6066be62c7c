"""The report on a set of reviews: `building` makes the plain values of `data`, and `views` lays them out."""
