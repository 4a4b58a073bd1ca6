AC_PREREQ([2.69])
AC_INIT([proftui], [0.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG
AC_PATH_PROG([TIC], [tic])
AS_IF([test -z "$TIC"], [AC_MSG_ERROR([tic, which comes with ncurses, is missing])])

AC_SEARCH_LIBS([rint], [m])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
PKG_CHECK_MODULES([CURSES], [ncursesw])
PKG_CHECK_MODULES([CORE], [libcjson libpcre2-8 >= 10.34 zlib libxxhash >= 0.8])
dnl MODULES names the pkg-config modules for `make static`.
AC_SUBST([MODULES], ['ncursesw libcjson libpcre2-8 zlib libxxhash'])
AC_CHECK_HEADER([libiberty/demangle.h], [],
    [AC_MSG_ERROR([libiberty's headers are missing (Debian: libiberty-dev)])],
    [#define HAVE_DECL_BASENAME 1])
AC_SEARCH_LIBS([rust_demangle_callback], [iberty], [], [AC_MSG_ERROR([libiberty is missing])])

dnl OPTIONAL_LIBRARY(option, MACRO, pkg-config module, what it adds)
AC_DEFUN([OPTIONAL_LIBRARY], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $4])], [], [with_$1=check])
    AS_IF([test "$with_$1" != no], [
        PKG_CHECK_MODULES([$2], [$3], [
            AC_DEFINE([HAVE_$2], [1], [Define to 1 for $4.])
            MODULES="$MODULES $3"], [
            AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$3 is missing])],
                [AC_MSG_WARN([$3 is missing: building without $4])])])])])
OPTIONAL_LIBRARY([zstd], [ZSTD], [libzstd], [zstd-compressed input])
OPTIONAL_LIBRARY([libelf], [LIBELF], [libelf], [the symbols of perf.data and gmon.out files])
OPTIONAL_LIBRARY([libdw], [LIBDW], [libdw], [source lines, inlined functions and DWARF stacks])
OPTIONAL_LIBRARY([capstone], [CAPSTONE], [capstone], [disassembly])
dnl Debian has no static ISA-L, so `make static` does without it.
static_modules=$MODULES
OPTIONAL_LIBRARY([isal], [ISAL], [libisal], [quick reading of gzip and of compressed DWARF])
MODULES=$static_modules
dnl Capstone's headers are not clean under -Wpedantic.
CAPSTONE_CFLAGS=`echo " $CAPSTONE_CFLAGS" | sed 's/ -I/ -isystem /g'`

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
