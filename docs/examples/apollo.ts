// A live list of the running containers in Apollo Client's cache, which it prints at each change.
// PORTOLAN_TOKEN=$(portolan token --read) npx tsx docs/examples/apollo.ts
import { ApolloClient, gql, HttpLink, InMemoryCache, type TypedDocumentNode } from '@apollo/client';
import { createClient } from 'portolan/client';

interface Row {
  id: string;
  containerName: string;
}

const ROW = 'fragment Row on ContainerInstance { id containerName }';
const RUNNING: TypedDocumentNode<{ containers: { nodes: Row[] } }> = gql`
  query Running {
    containers(filter: { states: [RUNNING] }) {
      nodes {
        ...Row
      }
    }
  }
  ${ROW}
`;

const { PORTOLAN_URL: url = 'http://127.0.0.1:4000', PORTOLAN_TOKEN: token } = process.env;
const apollo = new ApolloClient({
  cache: new InMemoryCache(),
  link: new HttpLink({ uri: `${url}/graphql`, headers: { authorization: `Bearer ${token}` } }),
});

const replica = createClient({ url, token }).replicate<Row>({
  filter: { types: ['CONTAINER_INSTANCE'], states: ['RUNNING'] },
  fragment: ROW,
});
replica.onStateChange(({ graph, error }) => {
  if (error) console.error(error.message);
  if (graph) apollo.writeQuery({ query: RUNNING, data: { containers: { nodes: graph.resources() } } });
});

// In React: useQuery(RUNNING, { fetchPolicy: 'cache-only' })
apollo.watchQuery({ query: RUNNING, fetchPolicy: 'cache-only' }).subscribe((result) => {
  if (result.dataState !== 'complete') return;
  console.log(JSON.stringify(result.data.containers.nodes.map(({ containerName }) => containerName)));
});
