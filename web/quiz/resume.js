// mdbook-quiz stores nothing until the last question. This keeps the replies meanwhile, and gives
// them again when the reader comes back.
/* global Kept, QuizData */
"use strict";

(() => {
  /** @param {Quiz} quiz */
  function resume({ node, name, questions }) {
    const prompts = questions.map(({ prompt }) => prompt.prompt);
    /**
     * For each prompt, the text that was typed or the choices that were made.
     * @type {Record<string, string[]>}
     */
    let replies = Kept.read("localStorage", name) ?? {};
    const toGive = new Set(prompts.filter((prompt) => replies[prompt]));
    let hasBegun = false;

    const fields = () => [...node.querySelectorAll("form input:not([type=submit])")].filter((field) => field instanceof HTMLInputElement);
    const asked = () => prompts[QuizData.placeOfQuestion(node)];

    function keepReply() {
      const given = fields().filter((field) => (field.type === "text" ? field.value : field.checked));
      if (given.length === 0) return;
      replies[asked()] = given.map((field) => field.value);
      Kept.write("localStorage", name, replies);
    }

    /** @param {string[]} reply */
    function give(reply) {
      for (const field of fields()) {
        if (field.type === "text") QuizData.retype(field, reply[0]);
        else if (reply.includes(field.value)) field.click();
      }
      node.querySelector("form")?.requestSubmit();
    }

    function advance() {
      if (node.querySelector("form")) {
        hasBegun = true;
        if (toGive.delete(asked())) give(replies[asked()]);
      } else if (hasBegun) {
        replies = {};
        toGive.clear();
        Kept.write("localStorage", name, null);
      } else if (toGive.size > 0) {
        // It is Start, or the button for a second try.
        node.querySelector("button")?.click();
      }
    }

    QuizData.beforeMarking(node, keepReply);
    new MutationObserver(advance).observe(node, { childList: true, subtree: true, characterData: true });
    advance();
  }

  QuizData.quizzes.forEach(resume);
})();
