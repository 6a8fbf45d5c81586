-- Set when `value` is compressed, as an LZ4 block after its four-byte length: the size of the message itself.
ALTER TABLE log_message ADD COLUMN message_bytes int;
-- A compressed message mostly fits into its row, which spares a second table and its index.
ALTER TABLE log_message SET (toast_tuple_target = 8160);
