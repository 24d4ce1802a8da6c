// An OpenID Connect provider whose development pages take any name: node provider.mjs PORT CALLBACK
import { createRequire } from "node:module";

const { default: Provider } = createRequire(`${process.cwd()}/`)("oidc-provider");
const [port, callback] = process.argv.slice(2);

new Provider(`http://localhost:${port}`, {
  clients: [{ client_id: "flagdesk", client_secret: "secret", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"], profile: ["preferred_username"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, preferred_username: "ana", email: "ana@forum.test", email_verified: true }),
  }),
}).listen(port, "127.0.0.1");
