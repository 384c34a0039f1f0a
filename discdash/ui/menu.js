// In a narrow window the menu covers the page, and Streamlit closes it only on a phone.
if (!window.closeNarrowMenu) {
  window.closeNarrowMenu = () => {
    const menu = document.querySelector('[data-testid="stSidebar"][data-collapsed="false"]');
    if (innerWidth < 768) menu?.querySelector('[aria-label="Collapse sidebar"]').click();
  };
  addEventListener("click", ({ target }) => {
    // Streamlit goes first, or on a phone it would open the menu again.
    if (target.closest('[data-testid="stSidebarNavLink"]')) setTimeout(closeNarrowMenu, 100);
  });
  closeNarrowMenu(); // it also remembers a menu that was left open in a wide window
}
