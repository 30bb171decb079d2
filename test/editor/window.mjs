import { launchChromium } from '../support/chromium.mjs';
import { CodeServer } from './code-server.mjs';

/** One editor window, driven as a user would. */
class EditorWindow {
  policyViolations = [];

  constructor(page) {
    this.page = page;
    page.on('console', (message) => {
      const ours = message.location().url.includes('meta-mcp.meta-mcp');
      if (ours && /Content Security Policy/i.test(message.text())) this.policyViolations.push(message.text());
    });
    this.statusItem = page.locator('[id="meta-mcp.meta-mcp.status"]');
    this.panel = page
      .frameLocator('iframe.webview.ready[src*="extensionId=meta-mcp.meta-mcp"]')
      .frameLocator('#active-frame');
  }

  saveScreenshot(name) {
    return this.page.screenshot({ path: `.cache/editor-failures/${name.replaceAll(/\W+/g, '-')}.png` });
  }

  toast(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** Chooses a row of the open quick pick. */
  async pick(text) {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  }

  /** Runs a command from the palette, which closes whenever something else takes the focus. */
  async command(title, attempts = 6) {
    // The editor shows at most three toasts within 800 ms, and hides the rest.
    await this.page.waitForTimeout(900);
    try {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(`>${title}`, { timeout: 15_000 });
    } catch (error) {
      if (attempts === 1) throw error;
      return this.command(title, attempts - 1);
    }
    return this.pick(title);
  }
}

/** Starts an editor and a browser in a sandbox's home. Close it before the sandbox. */
export async function startEditor(box, { settings = {}, trustEverything } = {}) {
  const server = new CodeServer(box.env);
  server.configure(settings);
  const [browser] = await Promise.all([launchChromium(), server.start({ trustEverything })]);
  return {
    server,
    /** Opens a window, and waits until the extension has activated in it. */
    async open(folder = box.project, options = {}) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
      context.setDefaultTimeout(Number(process.env.TEST_WAIT_MS ?? 90_000));
      const window = new EditorWindow(await context.newPage());
      await window.page.goto(server.address(folder));
      await window.statusItem.waitFor();
      return window;
    },
    async close() {
      await browser.close();
      await server.stop();
    },
  };
}
