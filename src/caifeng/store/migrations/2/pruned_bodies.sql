-- Observations: from this format on, a body whose `zstd` is empty has been pruned. Its digest stays.

-- A body may go only when no earlier version holds it.
CREATE INDEX earlier_pages_by_body ON earlier_pages (body);
