// Puts the page together.

function showNavigation() {
  const links = [...document.querySelectorAll("section:not([hidden])")].map((section) => {
    const title = section.querySelector("h2").textContent;
    return link(
      section.id,
      null,
      title,
      section.id === "waivers" && element("span.badge.draft", count(drafts.all.size)),
    );
  });
  document.querySelector("nav").replaceChildren(...links);
}

showSummary();
showViolations();
showWaivers();
showChanges();
showObligations();
showPackages();
showFindings();
showCoverage();
showNavigation();
drafts.listeners.push(showNavigation);
arrive();
