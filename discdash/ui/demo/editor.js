const KEY = "discdash-own-text";

export default function ({ data, setTriggerValue }) {
  // The tab remembers the user's text, so a reload keeps it and the server need not store it.
  if (data.own !== null) sessionStorage.setItem(KEY, data.own);
  else if (data.wanted && sessionStorage.getItem(KEY)) {
    setTriggerValue("restored", sessionStorage.getItem(KEY));
  }
  // While the box holds another text than the one analysed, the results cannot be used.
  const compare = () => {
    const box = document.querySelector(".st-key-demo-text textarea");
    const differs = box && box.value !== data.analysed.replace(/\r\n?/g, "\n");
    document.body.classList.toggle("demo-stale", Boolean(differs));
  };
  document.body.classList.remove("demo-stale");
  document.addEventListener("input", compare);
  return () => {
    document.removeEventListener("input", compare);
    document.body.classList.remove("demo-stale");
  };
}
