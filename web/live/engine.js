// The engine behind the live book. engine.d.ts describes it.
import { Engine } from "./engine/engine.js";

export function createEngine() {
  return new Engine(new URL(".", import.meta.url));
}
