"""Records what Transformers makes of a prompt, on the CPU in f32.

The tests read real_model.json, and the bench reads benches/gpt2_text.json.
This needs the packages torch and transformers.
"""

import json
from pathlib import Path

import torch
import transformers

MODEL = "openai-community/gpt2"
REVISION = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
PROMPT = "The GPU is"
STEPS = 8
BENCH_PROMPT = (
    "The town lies where two rivers meet, a day's walk from the sea. It was founded by "
    "salt merchants, who built the stone bridge and the first market hall. A fire "
    "destroyed most of the wooden houses in 1742, and the streets were laid out again "
    "in a grid. The railway arrived a century later, and brought mills, a school and a "
    "small hospital. Today most visitors come for the cathedral, the spring fair and "
    "the walks in the hills. History: the oldest"
)
BENCH_TOKENS = 229
# Every 97th logit is kept, and the largest.
STRIDE = 97


def main() -> None:
    """Continue the prompt greedily, and keep some logits of each step."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION)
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

    start = torch.tensor([tokenizer.encode(BENCH_PROMPT)])
    tokens = model.generate(start, max_length=BENCH_TOKENS)[0].tolist()
    text = {"model": MODEL, "revision": REVISION, "tokens": tokens}
    root = Path(__file__).parents[2]
    (root / "benches/gpt2_text.json").write_text(json.dumps(text) + "\n")


if __name__ == "__main__":
    main()
