#pragma once

// What Windows, Unreal and X11 have defined by the time that an engine includes throng.

// MSVC's and LLVM's standard libraries survive these macros. GCC's does not, so it goes first.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define IN
#define OUT
#define ERROR 0

#define check(condition) engine_macro_was_expanded
#define verify(condition) engine_macro_was_expanded
#define ensure(condition) engine_macro_was_expanded
#define PI 3.14159F
#define TEXT(words) engine_macro_was_expanded

#define Status int
#define Success 0
#define None 0L
#define Bool int
#define Always 2
#define True 1
#define False 0

#define emit
#define signals public
#define slots
