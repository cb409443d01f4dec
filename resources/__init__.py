"""Data only: shipped models, tables, styles and icons."""
