# Other wordings in which a licence is widely found, and which leave its terms as they are.
# Each is SPDX's `text` or `header` of the licence `of` with some words replaced, and is matched as a
# reference of its own. `is` names another licence where SPDX has no such wording for it.

- of: BSD-3-Clause
  text:
    Neither the name of the copyright holder nor the names of its contributors may be used: The name of the author may not be used
- of: BSD-4-Clause
  text:
    Neither the name of the copyright holder nor the names of its contributors may be used: The name of the author may not be used
- of: BSD-4-Clause
  text:
    by the organization: by <organization> and its contributors
    BY COPYRIGHT HOLDER: BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS
    SHALL COPYRIGHT HOLDER: SHALL THE COPYRIGHT HOLDER OR CONTRIBUTORS
- of: BSD-3-Clause
  text:
    Neither the name of the copyright holder nor the names of its contributors may be used: The names of the authors may not be used
- of: HPND
  text:
    <copyright holder> makes no representations about the suitability of this software for any purpose. It is provided "as is" without express or implied warranty.: ""
- of: HPND-sell-variant
  text:
    OpenVision: <holder>
    OPENVISION: <holder>
- of: HPND
  is: HPND-sell-variant
  text:
    modify, and distribute this software: modify, distribute and sell this software
    <copyright holder> makes no representations about the suitability of this software for any purpose. It is provided "as is" without express or implied warranty.: ""
- of: MIT
  text:
    ", including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is furnished to do so": ""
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
- of: GPL-2.0-only
  header:
    License as published by the Free Software Foundation; version 2.: License version 2 as published by the Free Software Foundation.
- of: GPL-2.0-only
  text:
    President of Vice: >-
      President of Vice. This General Public License does not permit incorporating your program into proprietary
      programs. If your program is a subroutine library, you may consider it more useful to permit linking proprietary
      applications with the library. If this is what you want to do, use the GNU Library General Public License
      instead of this License.
- of: FSFULLR
  text:
    the Free Software Foundation gives: as a special exception the author gives
- of: FSFULLRWD
  text:
    This Makefile.in is free software; the Free Software Foundation gives: This file is free software; as a special exception the author gives
- of: FSFAP-no-warranty-disclaimer
  text:
    in any medium without royalty provided: provided
- of: CDDL-1.0
  text:
    any admission of liability: "any admission of liability. NOTICE PURSUANT TO SECTION 9 OF THE COMMON DEVELOPMENT AND DISTRIBUTION LICENSE (CDDL) The code released under the CDDL shall be governed by the laws of the State of California (excluding conflict-of-law provisions). Any litigation relating to this License shall be subject to the jurisdiction of the Federal Courts of the Northern District of California and the state courts of the State of California, with venue lying in Santa Clara County, California."
