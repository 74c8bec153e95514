// The factors that multiply to a function's calls and then to its work, as `staticprof why` has them.

// What view/page_findings.c wrote. A step within a function is indented, and may be withheld.
function readStep(number) {
  const [place, text, sign, factor, product, evidence] = JSON.parse(textAt(number));
  const words = textAt(text) ?? "  in a function that this page leaves out";
  return { place, words, sign, factor, product, evidence };
}

function chainTable(steps) {
  const element = table(
    [
      {
        title: "factor",
        class: "number",
        cell: ({ sign, factor }) => (sign === "x" ? `× ${factor}` : sign || factor),
      },
      { title: "so far", class: "number", cell: (step) => step.product },
      { title: "evidence", cell: (step) => evidenceBadge(step.evidence) },
      { title: "step", class: "step", cell: (step) => step.words.trim() },
      { title: "source", cell: (step) => placeLink(step.place) },
    ],
    steps,
  );
  steps.forEach(({ sign, words }, i) => {
    element.rows[i + 1].className = sign === "=" ? "result" : words[0] === " " ? "within" : "";
  });
  return fill(element, { class: "chain" }, []);
}

function renderWhy(panel) {
  const why = readDetail(view.fn).why[view.profile.index];
  const steps = why?.steps.map(readStep);
  const guess = why && textAt(why.guess);
  if (!why)
    panel.append(
      note(
        "The page holds this only for the costliest functions. For this one, run ",
        html("code", {}, `staticprof why ${view.fn.symbol} INPUT...`),
      ),
    );
  else if (!why.called)
    panel.append(note(`It has no calls. ${steps[0].words.trim()}. `, placeLink(steps[0].place)));
  else
    fill(panel, {}, [
      note(
        "The chain that brings it most calls. The factors multiply to its calls, and then to its work.",
      ),
      chainTable(steps),
      guess && [
        note("To correct the greatest guess in your code, edit this line in a file for --assume:"),
        html("pre", {}, guess),
      ],
    ]);
}

addTab({ id: "why", title: "Why", order: 15, render: renderWhy });
