/* MathJax's settings, added to those that Sphinx has written into the page. */
/* global MathJax */
"use strict";

Object.assign(MathJax, {
  loader: {
    paths: { fonts: "[mathjax]/fonts" }, // The default is another host.
    load: ["a11y/assistive-mml"],
  },
  // The site has no TeX extensions to load, so an unknown command is drawn in red.
  tex: { packages: { "[-]": ["autoload", "require"] } },
  output: {
    font: "mathjax-tex",
    // The book's inline formulae are short, and "K =" should not end a line.
    linebreaks: { inline: false },
  },
  options: {
    ...MathJax.options,
    // Screen readers get MathML. MathJax's own speech comes with "enrich", in the menu.
    menuOptions: { settings: { assistiveMml: true, enrich: false } },
  },
  startup: {
    ready() {
      MathJax.startup.defaultReady();
      // This font's second size of bracket is a hair under the 1.2 em that \bigl asks for, so
      // MathJax would take the third.
      for (const { sizes } of Object.values(MathJax.startup.output.font.delimiters)) {
        if (sizes?.[1] > 1.19 && sizes[1] < 1.2) sizes[1] = 1.2;
      }
      const { menu } = MathJax.startup.document.menu;
      menu.findID("Speech", "A11yLanguage").hide(); // The site has only the rules for English.
      if (location.protocol === "file:") {
        // Both start the speech worker, which a browser refuses to load from a disk.
        menu.findID("Options", "Enrich").disable();
        menu.findID("Options", "Collapsible").disable();
      }
    },
  },
});
