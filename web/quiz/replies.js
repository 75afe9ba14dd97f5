// mdbook-quiz marks a reply by comparing texts. Just before it does, a reply such as "24 spare"
// becomes the quiz's own "24". A wrong reply stays as the reader typed it.
/* global QuizData, QuizMarking */
"use strict";

(() => {
  /** @param {Quiz} quiz */
  function tidyReply({ node, questions }) {
    const field = node.querySelector(".short-answer input[type=text]");
    if (!(field instanceof HTMLInputElement)) return;
        const question = questions[QuizData.placeOfQuestion(node)];
    const answer = String(question.answer.answer);
    if (QuizMarking.givesNumber(field.value, answer, question.prompt.prompt)) QuizData.retype(field, answer);
  }

  for (const quiz of QuizData.quizzes) QuizData.beforeMarking(quiz.node, () => tidyReply(quiz));
})();
