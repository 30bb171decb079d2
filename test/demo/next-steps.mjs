console.log(`
Install the extension with one of:
  code --install-extension meta-mcp.vsix
  cursor --install-extension meta-mcp.vsix
Then open Meta-MCP in the activity bar.`);
