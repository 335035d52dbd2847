/** GraphiQL's first tabs. Each runs as it is. */
export const EXAMPLES: readonly string[] = [
  `# Press the play button, then start or stop a container.
subscription LiveContainers {
  changes(filter: { types: [CONTAINER_INSTANCE] }) {
    reset
    changes {
      kind
      displayName
      resource {
        ... on ContainerInstance {
          state
          imageRef
          mounts { mountType source target }
          ports { hostPort containerPort }
          execEnv { pathDirs workingDir }
        }
      }
    }
  }
}
`,
  `query Containers {
  containers(first: 20) {
    totalCount
    nodes {
      containerName
      state
      engineType
      image { imageRef sizeBytes }
      networkAttachments { network { networkName } addresses }
    }
    pageInfo { hasNextPage endCursor }
  }
}
`,
  `query Engines {
  runtimes {
    engineType
    version
    endpoint
    connection
    problem
    containers(filter: { states: [RUNNING] }) { totalCount }
  }
}
`,
  `# Every step, also of a container that lives for a moment.
subscription Events {
  containerEvents { at action containerName exitCode }
}
`,
  `query History {
  history(types: [CONTAINER_INSTANCE], first: 10) {
    nodes { at kind displayName fields { field before after } }
  }
}
`,
];
