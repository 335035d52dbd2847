import { builder } from './builder.js';

builder.queryType({
  description: 'Reads the graph. All but the log and the fields that ask an engine come from memory.',
});
builder.mutationType({ description: 'Changes things. Each needs the admin role.' });
builder.subscriptionType({ description: 'Streams, over WebSocket (graphql-ws) or server-sent events.' });
