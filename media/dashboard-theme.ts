import logo from './icons/logo.svg';

/** Marks the page as the editor marks a webview; styles/dashboard.css then supplies the editor's variables. */
export function followSystemTheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const contrast = matchMedia('(prefers-contrast: more)');
  const apply = (): void => {
    const [ifDark, ifLight] = contrast.matches ? ['high-contrast', 'high-contrast-light'] : ['dark', 'light'];
    const kind = `vscode-${dark.matches ? ifDark : ifLight}`;
    document.body.dataset.vscodeThemeKind = kind;
    document.body.className = `dashboard ${kind}`;
  };
  for (const preference of [dark, contrast]) preference.addEventListener('change', apply);
  apply();
  document.head.append(Object.assign(document.createElement('link'), { rel: 'icon', href: logo }));
}
