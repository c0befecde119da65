"""Reading of numeric columns from delimited text, Excel and Parquet, with format detection."""
