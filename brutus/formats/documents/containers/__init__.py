"""Binary files that hold other files, records, rows or paragraphs."""
