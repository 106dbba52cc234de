"""From files, as sites save them, to clean tables in the product's units."""
