// Every run, oldest first. Nodes that users gave the same label have no sequence.
MATCH (r:Run)
WHERE r.sequence IS NOT NULL
RETURN r.id AS id, r.kind AS kind, r.status AS status, r.version AS version, r.sequence AS sequence,
       r.parameters AS parameters, r.headline AS headline, r.notes AS notes, r.tables AS tables
ORDER BY sequence
