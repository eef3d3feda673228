// The shared screen, which nobody is there to scroll.

import { $ } from "./dom.js";
import "./live.js";

document.addEventListener("update", () => $(".row[aria-current]")?.scrollIntoView({ block: "nearest" }));
