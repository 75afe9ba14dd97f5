// mdbook-quiz's questions and fields in a page, for the scripts that add to it.
/* exported QuizData */
"use strict";

/**
 * One question of a file in book/quizzes/. Its texts are Markdown.
 * @typedef {object} QuizQuestion
 * @property {string} type
 * @property {{prompt: string, distractors?: string[]}} prompt
 * @property {{answer: string | string[]}} answer
 * @property {string} [context] The explanation.
 */

/**
 * @typedef {object} Quiz
 * @property {Element} node Where mdbook-quiz draws it.
 * @property {string} name
 * @property {QuizQuestion[]} questions
 */

const QuizData = (() => {
  /** @type {Quiz[]} */
  const quizzes = [];
  for (const node of document.querySelectorAll(".quiz-placeholder")) {
    const name = JSON.parse(node.getAttribute("data-quiz-name") ?? "");
    const { questions } = JSON.parse(node.getAttribute("data-quiz-questions") ?? "");
    quizzes.push({ node, name, questions });
  }

  /** @param {Element} node A quiz that is asking a question. */
  function placeOfQuestion(node) {
    const heading = node.querySelector(".prompt h4")?.textContent ?? "";
    return Number(heading.replace("Question ", "")) - 1;
  }

  /** @type {(node: Element, act: () => void) => void} */
  function beforeMarking(node, act) {
    const beforeTheQuiz = { capture: true };
    node.addEventListener("submit", act, beforeTheQuiz);
    // The quiz marks on Enter, without waiting for the form to be submitted.
    /** @param {Event} event */
    const onKey = (event) => {
      if (event instanceof KeyboardEvent && event.key === "Enter") act();
    };
    node.addEventListener("keydown", onKey, beforeTheQuiz);
  }

  /** @type {(field: HTMLInputElement, text: string) => void} */
  function retype(field, text) {
    // React overlooks a change that is made by assigning to `value`.
    field.setRangeText(text, 0, field.value.length);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  return { quizzes, placeOfQuestion, beforeMarking, retype };
})();
