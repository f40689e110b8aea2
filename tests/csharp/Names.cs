#nullable enable
using System;
using System.Reflection;
using Instep;

/// <summary>Prints every public type and member of the package, for scripts/names.</summary>
internal static class Names
{
    private const BindingFlags Public =
        BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    private static void Main()
    {
        foreach (Assembly assembly in new[] { typeof(World).Assembly, typeof(InstancedRenderer).Assembly })
        foreach (Type type in Array.FindAll(assembly.GetExportedTypes(), type => !IsImplied(type)))
        {
            Console.WriteLine(type.Name);
            foreach (MemberInfo member in type.GetMembers(Public))
                if (!IsImplied(member))
                    Console.WriteLine($"{type.Name}.{member.Name}");
        }
    }

    // The compiler makes these for fixed buffers, enums, properties and events.
    private static bool IsImplied(MemberInfo member) => member switch
    {
        Type type => type.Name.StartsWith("<"),
        FieldInfo field => field.IsSpecialName,
        MethodInfo method => method.IsSpecialName && !method.Name.StartsWith("op_"),
        _ => false,
    };
}
