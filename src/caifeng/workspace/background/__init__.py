"""Long jobs in processes of their own, and the uploads that they work on."""
