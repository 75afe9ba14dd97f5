"""Writes real_model.json: what Transformers makes of a prompt, on the CPU in f32.

This needs the packages torch and transformers.
"""

import json
from pathlib import Path

import torch
import transformers

MODEL = "openai-community/gpt2"
PROMPT = "The GPU is"
STEPS = 8
# Every 97th logit is kept, and the largest.
STRIDE = 97


def main() -> None:
    """Continue the prompt greedily, and keep some logits of each step."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL)
    prompt = tokenizer.encode(PROMPT)
    tokens = list(prompt)
    steps = []
    for _ in range(STEPS):
        with torch.no_grad():
            logits = model(torch.tensor([tokens])).logits[0, -1]
        best = int(logits.argmax())
        kept = [round(value, 4) for value in logits[::STRIDE].tolist()]
        steps.append({"best": best, "largest": float(logits[best]), "logits": kept})
        tokens.append(best)
    recording = {
        "made_by": f"Transformers {transformers.__version__}, on {MODEL}",
        "prompt": PROMPT,
        "tokens": prompt,
        "text": tokenizer.decode(tokens),
        "stride": STRIDE,
        "steps": steps,
    }
    Path(__file__).with_name("real_model.json").write_text(json.dumps(recording) + "\n")


if __name__ == "__main__":
    main()
