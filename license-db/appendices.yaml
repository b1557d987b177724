# The first words of a line that starts an appendix in a reference text. A copy of a licence is whole
# without its appendix, and a sample notice in an appendix applies the licence to nothing.

appendix_starts:
  - end of terms and conditions
  - appendix how to apply
  - how to apply these terms
  - addendum how to use this license
  - exhibit a
  # The LGPL-3.0 is published with the GPL-3.0 after it.
  - gnu general public license version 3 29 june
