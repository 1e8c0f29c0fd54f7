package io.firn.catalog;

/**
 * What a catalog needs to know of the server that opens it.
 *
 * @param holder the same at each start on one data folder, and for no two live servers
 * @param alone whether no other process can be using the database
 * @param release called once the catalog is closed
 */
record Host(
    String holder, boolean alone, StoreLocation store, CredentialCipher cipher, Runnable release) {}
