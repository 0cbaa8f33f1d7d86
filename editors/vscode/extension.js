const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const documentSelector = ["cx", "markdown"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("construct", "Construct", { command: "construct", args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
