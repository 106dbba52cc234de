"""What is handed to the engineers: one content, as an HTML file, a workbook, or a page of the dashboard."""
