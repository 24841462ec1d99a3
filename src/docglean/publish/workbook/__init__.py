"""The XLSX workbook: writing it, and finding the cells that a user has since edited."""
