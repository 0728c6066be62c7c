"""Stories into topics, and topics into a hot list."""
