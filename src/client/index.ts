// `portolan/client`. Later releases have to keep whatever is exported here.
export { createClient, type Client } from './client.js';
export type { ClientOptions, ConnectionState } from './connection.js';
export { ApiError, ConnectionLost } from './errors.js';
export type { ResourceFilter } from './generated.js';
export type { Graph, Link } from './graph.js';
export type { RequestOptions, SubscribeOptions, TypedDocument } from './operations.js';
export type { Replica, ReplicaOptions, ReplicaState } from './replica.js';
