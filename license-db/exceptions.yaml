# The exceptions that lift a strong copyleft, by the category that the licence has with one of them.
# With any other exception, such as leave to link with one named library, a licence keeps its own.

# Other code may link to the work, or embed its runtime, under any terms. Changes to the work stay copyleft.
weak-copyleft:
  - AdditionRef-licit-linking-exception
  - Classpath-exception-2.0
  - Classpath-exception-2.0-short
  - CLISP-exception-2.0
  - eCos-exception-2.0
  - erlang-otp-linking-exception
  - Fawkes-Runtime-exception
  - FLTK-exception
  - fmt-exception
  - Font-exception-2.0
  - freertos-exception-2.0
  - GCC-exception-2.0
  - GCC-exception-2.0-note
  - GCC-exception-3.1
  - GNAT-exception
  - GNU-compiler-exception
  - gnu-javamail-exception
  - GPL-3.0-interface-exception
  - harbour-exception
  - Independent-modules-exception
  - LGPL-3.0-linking-exception
  - Linux-syscall-note
  - LLVM-exception
  - mif-exception
  - OCaml-LGPL-linking-exception
  - romic-exception
  - SANE-exception
  - Simple-Library-Usage-exception
  - Swift-exception
  - SWI-exception
  - u-boot-exception-2.0
  - WxWindows-exception-3.1

# The work is a build script or a generator's output, which may be passed on under the terms of what it goes into.
permissive:
  - AdditionRef-licit-output-exception
  - Autoconf-exception-2.0
  - Autoconf-exception-3.0
  - Autoconf-exception-generic
  - Autoconf-exception-generic-3.0
  - Autoconf-exception-macro
  - Bison-exception-1.24
  - Bison-exception-2.2
  - Bootloader-exception
  - GNOME-examples-exception
  - Libtool-exception
  - PS-or-PDF-font-exception-20170817
  - Texinfo-exception
