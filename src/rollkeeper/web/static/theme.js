// Runs before the first paint, so that a dim room never gets a white flash.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
