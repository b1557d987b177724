# The parts of the reference texts that a copy may leave out or change.

# The first words of a line that starts an appendix. A copy of a licence is whole without its
# appendix, and a sample notice in an appendix applies the licence to nothing.
appendix_starts:
  - end of terms and conditions
  - appendix how to apply
  - how to apply these terms
  - addendum how to use this license
  - exhibit a
  # The LGPL-3.0 is published with the GPL-3.0 after it.
  - gnu general public license version 3 29 june

# Words that differ from copy to copy, and so do not tell one licence from another.
variable:
  - all rights reserved
  - TrademarkedName
  - "(Inc|) 51 Franklin (Street|St) Fifth Floor Boston MA 02110-1301 USA"
  - "(Inc|) 59 Temple Place Suite 330 Boston MA 02111-1307 USA"
  - "(Inc|) 675 Mass Ave Cambridge MA 02139 USA"
