# Other wordings in which a licence is widely found, and which leave its terms as they are.
# Each is SPDX's `text` or `header` of the licence `of` with some words replaced, and is matched as a
# reference of its own. `is` names another licence where SPDX has no such wording for it.

- of: BSD-3-Clause
  text:
    Neither the name of the copyright holder nor the names of its contributors may be used: The name of the author may not be used
- of: BSD-4-Clause
  text:
    Neither the name of the copyright holder nor the names of its contributors may be used: The name of the author may not be used
- of: MIT
  text:
    this software and associated documentation files: this source file
- of: MIT
  text:
    The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.: ""
    OTHER DEALINGS IN THE SOFTWARE.: >-
      OTHER DEALINGS IN THE SOFTWARE. The above copyright notice and this permission notice (including the
      next paragraph) shall be included in all copies or substantial portions of the Software.
- of: GPL-3.0-or-later
  is: LGPL-3.0-or-later
  header:
    GNU General: GNU Lesser General
- of: GPL-3.0-only
  is: LGPL-3.0-only
  header:
    GNU General: GNU Lesser General
