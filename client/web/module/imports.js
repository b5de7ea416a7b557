// An Emscripten library: what browser_typeface.cpp calls. The page sets Module.typeface before it draws.
/* global addToLibrary, HEAP32, HEAPU8, Module */
addToLibrary({
  browser_letter_advance: (letter, size) => Module['typeface'].advance(letter) * size,
  browser_letter_box: (letter, size, out) => HEAP32.set(Module['typeface'].box(letter, size), out / 4),
  browser_fill_letter: (letter, size, out, stride) =>
    Module['typeface'].fill(letter, size, HEAPU8.subarray(out), stride),
});
