/** Each changes only how an answer is printed or what NULL and local time mean. None lifts a limit or names a file. */
export const OUTPUT_SETTINGS = [
  'date_time_output_format',
  'format_csv_delimiter',
  'format_csv_null_representation',
  'format_tsv_null_representation',
  'join_use_nulls',
  'low_cardinality_allow_in_native_format',
  'output_format_arrow_compression_method',
  'output_format_arrow_low_cardinality_as_dictionary',
  'output_format_arrow_string_as_string',
  'output_format_binary_encode_types_in_binary_format',
  'output_format_binary_write_json_as_string',
  'output_format_csv_crlf_end_of_line',
  'output_format_decimal_trailing_zeros',
  'output_format_json_escape_forward_slashes',
  'output_format_json_named_tuples_as_objects',
  'output_format_json_quote_64bit_floats',
  'output_format_json_quote_64bit_integers',
  'output_format_json_quote_decimals',
  'output_format_json_quote_denormals',
  'output_format_native_encode_types_in_binary_format',
  'output_format_native_write_json_as_string',
  'output_format_parquet_compression_method',
  'output_format_parquet_string_as_string',
  'session_timezone',
] as const;

export type OutputSettings = Partial<Record<(typeof OUTPUT_SETTINGS)[number], string>>;

/** Drops every other setting. */
export const outputSettingsOf = (settings: OutputSettings): OutputSettings =>
  Object.fromEntries(OUTPUT_SETTINGS.flatMap((name) => (settings[name] === undefined ? [] : [[name, settings[name]]])));
