package io.firn.query.access;

import io.firn.catalog.AccessRules;

/** The rules after a statement, and its answer. */
record Outcome(AccessRules rules, String status) {}
