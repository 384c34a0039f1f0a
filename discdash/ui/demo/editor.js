const KEY = "discdash-typed";

function remember({ session, typed }) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ session, typed }));
  } catch {
    // Past the browser's few megabytes, what it held before stays.
  }
}

export default function ({ data, setTriggerValue }) {
  // The tab remembers what the user typed, so a reload keeps it and the server need not store it.
  const earlier = JSON.parse(sessionStorage.getItem(KEY));
  if (earlier && earlier.session !== data.session && !data.restored) {
    setTriggerValue("restored", earlier.typed);
  } else if (data.typed) remember(data);
  // While the box holds another text than the one analysed, the results cannot be used.
  const compare = () => {
    const box = document.querySelector(".st-key-demo-text textarea");
    const differs = box && box.value !== data.analysed?.replace(/\r\n?/g, "\n");
    document.body.classList.toggle("demo-stale", Boolean(differs));
  };
  document.body.classList.remove("demo-stale");
  document.addEventListener("input", compare);
  return () => {
    document.removeEventListener("input", compare);
    document.body.classList.remove("demo-stale");
  };
}
