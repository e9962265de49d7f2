/* One word's path through two trees. A code spells a path: "0" turns left and "1" right. */
"use strict";

wv.define("wv-trees", () => {
  const { html, svg, show, sum, fixed } = wv;
  const { words, options } = wv.data.trees;
  const [TOP, FLOOR] = [12, 276];

  const word = wv.choice("Word", words, words.indexOf("tea"), update);
  const counts = wv.choice("Counts", options.map((option) => option.name), 0, update);
  const vector = [1, 0].map((value, k) =>
    wv.slider(`Input v${"₁₂"[k]}`, { min: -2, max: 2, step: 0.1, value, digits: 1 }, update));
  const views = ["Balanced tree", "Huffman tree"].map((name) => ({
    name,
    picture: svg("svg", { viewBox: `0 0 344 ${FLOOR + 32}`, role: "img", "aria-label": name }),
    status: wv.status(),
    totals: html("div", { class: "muted wv-totals" }),
  }));

  /* The probability of each turn on the way to `code`. */
  function turns(tree, code) {
    return [...code].map((turn, depth) => {
      const score = wv.dot(tree.vectors[code.slice(0, depth)], vector.map((s) => s.value));
      const left = 1 / (1 + Math.exp(-score));
      return turn === "0" ? left : 1 - left;
    });
  }

  function draw(tree, tally, level, { picture, status, totals }) {
    const reach = (code) => turns(tree, code).reduce((product, p) => product * p, 1);
    const leaves = [...tree.codes].sort();
    const path = tree.codes[word.value];
    const x = (code) =>
      code in tree.vectors ? (x(`${code}0`) + x(`${code}1`)) / 2 : 21.5 + 43 * leaves.indexOf(code);
    const y = (code) => TOP + level * code.length;
    const role = (code) => (path.startsWith(code) ? "output" : "rule");

    const edge = (code) => {
      const parent = code.slice(0, -1);
      return svg("line", {
        x1: x(parent), y1: y(parent), x2: x(code), y2: y(code), class: role(code),
        style: `stroke-width:${1.2 + 11 * reach(code)}`,
      });
    };
    const turnLabel = (p, depth) => {
      const [from, to] = [path.slice(0, depth), path.slice(0, depth + 1)];
      const leftward = to.endsWith("0");
      return svg("text", {
        x: wv.clamp((x(from) + x(to)) / 2 + (leftward ? -7 : 7), 32, 312), y: (y(from) + y(to)) / 2 - 4,
        class: `strong halo ${leftward ? "end" : ""}`,
      }, fixed(p));
    };
    const leaf = (code, w) => {
      const height = 44 * reach(code);
      const text = (top, label, kind = "") =>
        svg("text", { x: x(code), y: top, class: `middle ${kind}` }, label);
      return svg("g", { class: "wv-cell wv-leaf", onclick: () => word.set(w) },
        svg("line", { x1: x(code), x2: x(code), y1: y(code), y2: FLOOR, class: "rule thin dashed" }),
        svg("rect", { x: x(code) - 19, y: y(code) - 9, width: 38, height: 20, rx: 5, class: "paper" }),
        svg("rect", {
          x: x(code) - 19, y: y(code) - 9, width: 38, height: 20, rx: 5, class: `${role(code)} hollow`,
        }),
        text(y(code) + 5, words[w], code === path ? "strong" : ""),
        svg("rect", { x: x(code) - 14, y: FLOOR - height, width: 28, height, class: role(code) }),
        text(FLOOR + 14, fixed(reach(code), 3), "wv-probability"),
        text(FLOOR + 29, `${tally[w]}×`, "muted"));
    };
    const inner = Object.keys(tree.vectors);
    show(picture,
      [...inner, ...leaves].filter((code) => code).map(edge),
      inner.map((code) => svg("circle", { cx: x(code), cy: y(code), r: 7, class: role(code) })),
      tree.codes.map(leaf),
      turns(tree, path).map(turnLabel));
    show(status, `P(${words[word.value]}) = ${turns(tree, path).map((p) => fixed(p)).join(" × ")} = `,
      html("b", {}, fixed(reach(path), 3)));
    const meanDepth = wv.dot(tally, tree.codes.map((code) => code.length)) / sum(tally);
    show(totals, "Decisions: ", html("b", {}, path.length), " for this word, ",
      html("b", {}, fixed(meanDepth)), " for the average token. The probabilities add up to ",
      html("b", {}, fixed(sum(tree.codes.map(reach)), 3)), ".");
  }

  function update() {
    const option = options[counts.value];
    const deepest = Math.max(...option.trees.flatMap((tree) => tree.codes.map((c) => c.length)));
    option.trees.forEach((tree, i) => draw(tree, option.counts, 204 / deepest, views[i]));
  }

  update();
  return [
    word.node, counts.node, wv.row(vector.map((s) => s.node)),
    wv.panels(views.map((view) => wv.panel(view.name, view.picture, view.status, view.totals))),
    html("div", { class: "muted" },
      "Under each word are its probability and its count. A node sends σ(u·v) of what reaches " +
      "it to the left. The node vectors u are set so that v = (1, 0) matches the counts."),
  ];
});
