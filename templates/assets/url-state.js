// Filters live in the page's address, so that any view can be shared.

export function saveQuery(query) {
  const url = new URL(location);
  url.search = query;
  history.replaceState(history.state, "", url);
}

// Rewrites filters that use an older spelling; `renames` are [old, new] steps from the catalog.
export function align(query, renames) {
  for (const [before, after] of renames) {
    const matches = ([key, value]) => (value === "*" ? query.has(key) : query.has(key, value));
    if (!Object.entries(before).every(matches)) continue;
    let carried = [];
    for (const [key, value] of Object.entries(before)) {
      if (value === "*") carried = query.getAll(key);
      if (value === "*") query.delete(key);
      else query.delete(key, value);
    }
    for (const [key, value] of Object.entries(after)) {
      for (const each of value === "*" ? carried : [value]) {
        if (!query.has(key, each)) query.append(key, each);
      }
    }
  }
  return query;
}

// Fills a form from the address, and calls `apply` with its values now and after each change.
export function bindForm(form, apply, renames = []) {
  const query = align(new URLSearchParams(location.search), renames);
  for (const control of form.querySelectorAll("[name]")) {
    const wanted = query.get(control.name);
    if (control.type === "checkbox") {
      control.checked = query.has(control.name, control.value);
    } else if (wanted) {
      // Showing another choice in its place would answer a question that was not asked.
      const offered = [...(control.options ?? [])].map((option) => option.value);
      if (control.options && !offered.includes(wanted)) control.add(new Option(wanted));
      control.value = wanted;
    }
  }
  const values = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    saveQuery(values());
    apply(values());
  });
  apply(values());
}
