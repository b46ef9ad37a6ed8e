states <- c(STATES)
actions <- c(ACTIONS)
gamma <- GAMMA
# state, action, next state, probability, reward; a terminal state loops for nothing,
# and an unavailable action copies an available one for 1 less
rows <- matrix(ncol = 5, byrow = TRUE, c(
ROWS
))
P <- array(0, c(length(states), length(states), length(actions)))  # P[s, s', a]
R <- matrix(0, length(states), length(actions))  # R[s, a]
for (i in seq_len(nrow(rows))) {
  s <- rows[i, 1]; a <- rows[i, 2]; t <- rows[i, 3]; p <- rows[i, 4]
  P[s, t, a] <- P[s, t, a] + p
  R[s, a] <- R[s, a] + p * rows[i, 5]
}

# At gamma = 1, policy iteration must start from a policy whose rewards stop. 0 means that they have.
first_policy <- c(FIRST_POLICY)

# Stands in for the toolbox's own solvers, which can stop too early, and fail at gamma = 1.
policy_iteration <- function(P, R, gamma, policy) {
  tried <- character()
  while (!toString(policy) %in% tried) {
    tried <- c(tried, toString(policy))
    A <- diag(nrow(R)); b <- numeric(nrow(R))
    for (s in which(policy > 0)) {
      A[s, ] <- A[s, ] - gamma * P[s, , policy[s]]
      b[s] <- R[s, policy[s]]
    }
    V <- solve(A, b)
    backup <- MDPtoolbox::mdp_bellman_operator(P, R, max(gamma, 1e-300), V)  # The toolbox refuses gamma = 0.
    # A tie keeps its action, since a loop that earns nothing ties with the way out of it.
    policy <- ifelse(backup$V > V + 1e-13 * max(1, abs(V)), backup$policy, policy)
  }
  list(V = V, policy = ifelse(policy > 0, policy, backup$policy))
}

solution <- policy_iteration(P, R, gamma, first_policy)
V <- solution$V; policy <- solution$policy
print(setNames(V, states))
