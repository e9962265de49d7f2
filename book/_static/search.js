/* Two adjustments to Sphinx's search. */
/* global DOCUMENTATION_OPTIONS */
"use strict";

// Chinese is written with no space before or after an English word.
window.splitQuery = (query) =>
  query.match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}_])+/gu) ?? [];

// An excerpt is fetched from its page, which a browser refuses to do from a disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
