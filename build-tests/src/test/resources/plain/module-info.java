open module example {
    requires dev.baton;
}
