# Lines that say which component the licence text below them belongs to.
# NAME stands for the component, and "..." for any words. Case does not matter, nor do the comment
# marks and rules around the line.

# Read in every file.
starts:
  - "NAME licensed under: ="
  - "NAME NOTICES ... BEGIN HERE"
  - "The following software may be included in this product: NAME. ..."
  - "The following software may be included in this product: NAME"
  - "This notice is provided with respect to NAME, ..."
  - "License notice for NAME"
  - "NAME, located at ..., is licensed as follows"

# Read only in a notices file, as are Markdown headings, and titles that are underlined or boxed.
starts_in_notices_files:
  - "License for NAME"
  - "Licence for NAME"
  - "Notice for NAME"
  - "This product bundles NAME, ..."
  - "This product bundles NAME"
  - "Component: NAME"
  - "Package: NAME"
  - "Library: NAME"
  - "Module: NAME"
  - "Name: NAME"

# Lines that close a block.
ends:
  - "END OF ... NOTICES ..."
